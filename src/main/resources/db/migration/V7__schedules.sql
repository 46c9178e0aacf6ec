-- A schedule's times and what became of them. Only the owner of its shard writes it.
create table schedules (
    name  ${name} primary key,
    shard integer not null,
    state text not null
);
create index schedules_by_shard on schedules (shard, name);

-- Kept apart, because it may be large and the state changes with every run.
create table schedule_missions (
    name ${name} primary key,
    body text not null
);
