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
  flash-sale:
    # This instance's name in the consumer group.
    consumer: ${random.uuid}
    # How long a consumer rests between batches.
    pause: 100ms
    # How long a message may stay unfinished before it is delivered again.
    take-over-after: 30s
    # How many entries may wait before the shop answers 503.
    capacity: 100000

spring:
  application:
    name: shop
  data:
    # The locks use the application's own Redis settings.
    redis:
      host: localhost
      port: 6379
      # So that the flash sale does not wait a minute for a Redis that has gone.
      timeout: 5s
  datasource:
    # For PostgreSQL: jdbc:postgresql://localhost/shop?user=shop&password=secret
    url: jdbc:h2:mem:shop
  sql:
    init:
      mode: always
  task:
    scheduling:
      pool:
        # The flash sale must not delay the report.
        size: 2
  mvc:
    problemdetails:
      enabled: true

server:
  # The shop has no log-in, so it serves this machine only.
  address: 127.0.0.1

management:
  endpoints:
    web:
      exposure:
        # Under /actuator. The dashboard and the alerts in monitoring/ read what the last one serves.
        include: health, locks, prometheus
