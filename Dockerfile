ARG BUILD_IMAGE=docker.io/library/maven:3.9-eclipse-temurin-17
ARG RUNTIME_IMAGE=docker.io/library/eclipse-temurin:25-jre-noble

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY .mvn .mvn
COPY pom.xml .
COPY trees trees
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --no-transfer-progress -Dmaven.test.skip=true package \
    && java -Djarmode=tools -jar target/sortie.jar extract --layers --destination layers

FROM ${RUNTIME_IMAGE}
RUN install -d -o 10001 -g 10001 -m 700 /data
WORKDIR /app
COPY --from=build /build/layers/dependencies/ ./
COPY --from=build /build/layers/application/ ./

# Sortie refuses this address until it is given credentials.
ENV SERVER_ADDRESS=0.0.0.0
ENV SORTIE_DATA_DIR=/data
ENV LOGGING_STRUCTURED_FORMAT_CONSOLE=ecs
ENV JDK_JAVA_OPTIONS="-XX:+UseZGC -XX:MaxRAMPercentage=60"

# It writes only to /data and /tmp. Native libraries are unpacked into /tmp, so mount that without noexec.
USER 10001:10001
VOLUME /data
EXPOSE 8080

# The base image has no HTTP client, and a second JVM would take processor time from the ticks.
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/${MANAGEMENT_SERVER_PORT:-${SERVER_PORT:-8080}} && printf 'GET /actuator/health/readiness HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]

ENTRYPOINT ["java", "-XX:+ExitOnOutOfMemoryError", "--enable-native-access=ALL-UNNAMED", \
    "--sun-misc-unsafe-memory-access=allow", "-jar", "/app/sortie.jar"]
