server:
  address: 127.0.0.1
  port: 8080
spring:
  application:
    name: sortie
  main:
    banner-mode: off
  lifecycle:
    timeout-per-shutdown-phase: 10s
management:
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
