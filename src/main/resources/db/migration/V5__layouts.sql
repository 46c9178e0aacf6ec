-- LIF files, which vehicles' settings refer to by name.
create table layouts (
    name      ${name} primary key,
    hash      text not null,
    bytes     bigint not null,
    stored_at bigint not null,
    stored_by text not null,
    body      text not null
);
