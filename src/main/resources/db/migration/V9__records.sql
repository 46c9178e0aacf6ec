-- A part of a record is packed bytes, and its entries are then empty. A row that parts were merged into has the number
-- of the last of them as its part.
alter table history add column packed bytea;
alter table history add column first_part integer;

-- Each segment of a record but the first: the part that holds its checkpoint, and the ticks and the wall clock there.
-- bytes_before: the size of the segment before it. It is -1 until that one is compacted, and 0 once it is removed.
create table segments (
    mission      ${name} not null,
    part         integer not null,
    tick         bigint not null,
    began_at     bigint not null,
    bytes_before bigint not null,
    primary key (mission, part)
);
create index segments_by_tick on segments (mission, tick, part);
create index segments_by_time on segments (mission, began_at, part);
create index segments_to_compact on segments (began_at) where bytes_before < 0;
create index segments_to_remove on segments (began_at) where bytes_before <> 0;

-- The size of all records is the sum of this column and the counter 'records'. Commits add to a shard's row, which they
-- have locked anyway, so that replicas do not wait for each other. Removals go to the counter.
alter table shards add column record_bytes bigint not null default 0;
insert into counters (name, value) values ('records', 0);
-- The cap on all records has nothing left to remove of the missions that ended up to this time. Those of 0.1.0 were
-- promised their records for the retention period, so they neither count nor go.
insert into counters (name, value) select 'records_removed_until', coalesce(max(ended_at), 0) from missions;
