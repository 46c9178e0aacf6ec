-- downtime: the milliseconds, in all, for which the shard had no owner. They never count on a mission's clock.
alter table shards add column downtime bigint not null default 0;
-- outage: the longest of those gaps that no owner has dealt with yet.
alter table shards add column outage bigint not null default 0;
-- restored: 1 in a backup, until an owner has dealt with that.
alter table shards add column restored integer not null default 0;
-- hold: the fleet's hold as this shard knows it, or null.
alter table shards add column hold text;

-- The trees that a mission had before its present one. Its record needs them.
create table earlier_recipes (
    mission ${name} not null,
    recipe  ${name} not null,
    primary key (mission, recipe)
);
create index earlier_recipes_by_recipe on earlier_recipes (recipe);

-- What Sortie knows of a robot beside its settings. Robots from the configuration have a row here too.
create table robot_states (
    id    ${name} primary key,
    shard integer not null,
    state text not null
);
create index robot_states_by_shard on robot_states (shard, id);
