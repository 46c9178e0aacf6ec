-- downtime: the milliseconds, in all, for which the shard had no owner. They never count on a mission's clock.
alter table shards add column downtime bigint not null default 0;
-- outage: the longest of those gaps that no owner has dealt with yet.
alter table shards add column outage bigint not null default 0;
-- restored: 1 in a backup, until an owner has dealt with that.
alter table shards add column restored integer not null default 0;

-- What Sortie knows of a robot beside its settings. Robots from the configuration have a row here too.
create table robot_states (
    id    ${name} primary key,
    shard integer not null,
    state text not null
);
create index robot_states_by_shard on robot_states (shard, id);
