-- Event ids may jump, so each row names the event before it. Null where they follow without a jump.
alter table fleet_events add column previous_id bigint;
-- The value before the last change, so that one statement can return both.
alter table counters add column previous bigint;

alter table replicas add column joined_at bigint not null default 0;
-- The ids, with spaces between, of the replicas that have lately failed to answer it, and of those that do so for long.
alter table replicas add column missed text not null default '';
alter table replicas add column lost text not null default '';
