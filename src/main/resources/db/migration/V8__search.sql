-- What searches and statistics read, in narrow rows. MissionIndex fills them from the missions' summaries.

-- name is folded to one case. skew is how far created_at lies from the time in the id, where that is unusually far.
create table mission_names (
    id         ${name} primary key,
    created_at bigint not null,
    skew       bigint,
    name       ${name} not null
) ${clustered};
create index mission_names_by_skew on mission_names (skew) where skew is not null;

-- A row for each label of a mission, and one for its library tree.
create table mission_terms (
    term ${name} not null,
    id   ${name} not null,
    primary key (term, id)
) ${clustered};

-- A row for each mission that has ended. duration is null if it never started. Lifetimes explains lifetime.
create table outcomes (
    id          ${name} primary key,
    created_at  bigint not null,
    ended_at    bigint not null,
    lifetime    integer not null,
    duration    bigint,
    state       ${name} not null,
    tree        ${name},
    robot       ${name},
    failed_node ${name}
) ${clustered};
create index outcomes_by_lifetime on outcomes (lifetime, id, ended_at);

alter table missions add column waiting_for ${name};
create index missions_by_wait on missions ((waiting_for || ' ' || id)) where waiting_for is not null;

-- While this has a row, the missions after that id are missing from the tables above.
create table index_backfill (
    last_id ${name} not null
);
insert into index_backfill (last_id) select '' where exists (select 1 from missions);

-- What outlasts a library tree's versions: the highest number given, and the hash of its file in sortie.library-dirs.
create table tree_names (
    name         ${name} primary key,
    last_version integer not null,
    file_hash    text
);
insert into tree_names (name, last_version) select name, max(version) from trees group by name;
