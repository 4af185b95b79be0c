# The driver that serves the demo's page. It takes the key prefix from the shop's own settings.
spring:
  application:
    name: page
  main:
    banner-mode: off
  sql:
    init:
      mode: never
  web:
    resources:
      static-locations: classpath:/live/

management:
  server:
    port: -1

logging:
  level:
    root: warn
    # It would miss the locks that the shop's settings name.
    dev.distlock.aop: error
