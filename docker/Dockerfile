# Build from the repository's root: docker build -f docker/Dockerfile -t weir .
FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --quiet -Dquick -Dmaven.test.skip -Parchive --projects app --also-make package \
    && mkdir /opt/weir \
    && tar -xzf app/target/weir-*.tar.gz -C /opt/weir --strip-components=1

FROM eclipse-temurin:25-jre
RUN groupadd --gid 10001 weir \
    && useradd --uid 10001 --gid 10001 --no-create-home weir \
    && install -d -o weir -g weir -m 700 /var/lib/weir
COPY --from=build /opt/weir /opt/weir
RUN /opt/weir/bin/weir warm-up
ENV PATH=/opt/weir/bin:$PATH WEIR_LOG=stderr JAVA_OPTS=-XX:MaxRAMPercentage=50
USER 10001:10001
WORKDIR /var/lib/weir
EXPOSE 8080
ENTRYPOINT ["weir"]
CMD ["serve", "--config", "/etc/weir/weir.yaml", "--data-dir", "/var/lib/weir"]
