-- One script for SQLite and PostgreSQL. The "name" placeholder is text that sorts by its bytes.

-- The fence: a commit updates the row of each lease it uses, and finds none once the epoch has risen.
create table shards (
    id         integer primary key,
    epoch      bigint not null,
    generation bigint not null,
    alive_at   bigint not null
);

create table counters (
    name  ${name} primary key,
    value bigint not null
);
insert into counters (name, value) values ('events', 0), ('library', 0);

create table robots (
    id    ${name} primary key,
    shard integer not null,
    spec  text not null
);
create index robots_by_shard on robots (shard, id);

create table recipes (
    hash    ${name} primary key,
    used_at bigint not null,
    body    text not null
);
create index recipes_by_use on recipes (used_at);

create table missions (
    id         ${name} primary key,
    shard      integer not null,
    robot      ${name},
    state      ${name} not null,
    ended_at   bigint,
    recipe     ${name} not null,
    summary    text not null,
    checkpoint text not null
);
create index missions_live on missions (shard, id) where ended_at is null;
create index missions_by_end on missions (ended_at) where ended_at is not null;
-- Listing explains why these three join their columns.
create index missions_by_state on missions ((state || ' ' || id));
create index missions_by_robot on missions ((robot || ' ' || id)) where robot is not null;
create index missions_by_state_and_robot on missions ((state || ' ' || robot || ' ' || id)) where robot is not null;
create index missions_by_recipe on missions (recipe);

create table claims (
    hash        ${name} primary key,
    fingerprint text not null,
    mission     ${name} not null
);
create index claims_by_mission on claims (mission);

create table history (
    mission ${name} not null,
    part    integer not null,
    entries text not null,
    primary key (mission, part)
);

-- One row holds a commit's events as a JSON array; last_id is the id of the last of them.
create table fleet_events (
    last_id    bigint primary key,
    created_at bigint not null,
    events     text not null
);

create table trees (
    name       ${name} not null,
    version    integer not null,
    created_at bigint not null,
    created_by text not null,
    sources    text not null,
    primary key (name, version)
);
