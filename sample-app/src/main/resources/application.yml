# None of these is required.
distributed-lock:
  # Applications that share a Redis and a prefix share their locks.
  key-prefix: "shop:lock:"
  # How long a request waits for a busy lock.
  wait-time: 5s
  # How long a lock outlives an instance that died holding it. A live one renews it.
  lease-time: 15s
  # One lock's own settings, by its name. They win over the annotation's, with no rebuild.
  locks:
    supplier:
      wait-time: 30s

shop:
  report-cron: "@hourly"

spring:
  application:
    name: shop
  data:
    # The locks use the application's own Redis settings.
    redis:
      host: localhost
      port: 6379
  datasource:
    # For PostgreSQL: jdbc:postgresql://localhost/shop?user=shop&password=secret
    url: jdbc:h2:mem:shop
  sql:
    init:
      mode: always
  mvc:
    problemdetails:
      enabled: true

server:
  # The shop has no log-in, so it serves this machine only.
  address: 127.0.0.1
