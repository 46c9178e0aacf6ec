-- The members of the cluster. Whoever adds or removes a row first locks the counter.
create table replicas (
    id       ${name} primary key,
    address  text not null,
    alive_at bigint not null
);
insert into counters (name, value) values ('replicas', 0);

create table secrets (
    name  ${name} primary key,
    value text not null
);
