-- Runs on H2 and on PostgreSQL. No constraint stops overselling or a repeated order, so that the locks alone must.

create table if not exists stock (
    sku       varchar(64) primary key,
    available integer     not null
);

create table if not exists orders (
    uid      bigint      not null,
    cart_id  bigint      not null,
    sku      varchar(64) not null,
    quantity integer     not null
);

create index if not exists orders_by_cart on orders (uid, cart_id);
