-- What a shard owns beside robots and missions: resources, claims on them, and missions on their way to another shard.
create table documents (
    kind  ${name} not null,
    id    ${name} not null,
    shard integer not null,
    body  text not null,
    primary key (kind, id)
);
create index documents_by_shard on documents (shard);
