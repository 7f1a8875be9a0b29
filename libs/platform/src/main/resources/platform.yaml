# Defaults of every service. The service's own file, the environment and arguments override them.
spring:
  application.name: allot-${allot.service}
  main.banner-mode: "off"
  threads.virtual.enabled: true
  datasource:
    url: jdbc:postgresql://127.0.0.1:5432/allot
    driver-class-name: dev.allot.platform.database.PrimaryDriver
    hikari:
      pool-name: ${allot.service}
      schema: ${allot.service}
      minimum-idle: 2
      maximum-pool-size: 10
      connection-timeout: 5000
      validation-timeout: 2000
      exception-override-class-name: dev.allot.platform.database.ReadOnlyEviction
      data-source-properties:
        targetServerType: primary
        connectTimeout: 3
        sslResponseTimeout: 1000
        ApplicationName: allot-${allot.service}
        socketTimeout: 120
        tcpKeepAlive: true
  flyway:
    schemas: ${allot.service}
    locations: classpath:db/${allot.service}
  jpa:
    open-in-view: false
    hibernate.ddl-auto: none
  grpc.server:
    address: ${server.address}
    inbound.message.max-size: 32MB
    shutdown.grace-period: 1s
    health.schedule.delay: 1s
    keepalive:
      time: 20s
      timeout: 20s
      permit.time: 1s
      permit.without-calls: true
server:
  address: 127.0.0.1
  shutdown: immediate
management:
  endpoints.web.exposure.include: health,prometheus
  endpoint.health:
    probes.enabled: true
    # Accounting has no leader.
    validate-group-membership: false
    group.readiness.include: readinessState,db,lead
  observations.long-task-timer.enabled: false
  metrics.tags.service: ${allot.service}
  # Prometheus 2.42, which Debian 12 has, refuses a whole scrape for an exemplar on a count.
  tracing.exemplars.include: none
logging.level:
  io.fabric8: warn
  com.zaxxer.hikari: warn
  # It warns of a driver that it has to load by name.
  com.zaxxer.hikari.util.DriverDataSource: error
  org.apache: warn
  org.hibernate: warn
  # It warns of a malformed URL by printing it, password and all.
  org.postgresql.Driver: error
  org.springframework.data: warn
