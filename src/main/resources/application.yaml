server:
  address: 127.0.0.1
  port: 8080
  # A JWT that lists many groups is larger than the usual 8 KB.
  max-http-request-header-size: 64KB
spring:
  application:
    name: sortie
  main:
    banner-mode: off
  lifecycle:
    timeout-per-shutdown-phase: 10s
  reactor:
    netty:
      # Requests have ended by then, and robots would wait two more seconds for the next process.
      shutdown-quiet-period: 0s
management:
  observations:
    enable:
      # Timing each request takes a noticeable part of a submission's processor time.
      http: false
  endpoints:
    web:
      exposure:
        include: health,prometheus
  endpoint:
    health:
      probes:
        enabled: true
      group:
        readiness:
          include: readinessState,fleet
springdoc:
  api-docs:
    enabled: true
    path: /openapi
  swagger-ui:
    enabled: true
    path: /docs
    disable-swagger-default-url: true
  default-produces-media-type: application/json
logging:
  pattern:
    # A line ends with its mission and robot, as fields of their own do in the structured formats.
    console: "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %clr(%5p) %logger{0}: %m %kvp{NONE}%n%wEx"
  level:
    com.zaxxer.hikari: warn
    # It warns whenever a client leaves in the middle of a stream, as a closed browser tab does.
    reactor.netty.channel.FluxReceive: error
    org.apache.pekko: warn
    # It warns several times a second while a takeover is under way.
    org.apache.pekko.cluster.sharding.ShardRegion: error
    org.flywaydb: warn
    # It quotes a URL that it cannot read, password and all.
    org.postgresql: "off"
    # These log a stack trace for each failed attempt to reach a robot. Sortie says once why a robot is offline.
    reactor.netty.http.client: error
    io.grpc.netty: error
