# From the repository's root: docker build -f docker/Dockerfile --target scheduler .
# The targets are scheduler, nodes, accounting and agent. See docs/running/images.md.

# An image with the output of `packaging/assemble parts` in /parts.
ARG PARTS=build
# It needs bash, coreutils and a glibc no older than that of the build.
ARG BASE=ubuntu:24.04

FROM eclipse-temurin:25-jdk-noble AS build
RUN apt-get update -q && apt-get install -qy --no-install-recommends gcc libc6-dev patchelf unzip
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    ./mvnw -B -ntp -Dquick -DskipTests -pl standalone -am package && packaging/assemble parts /parts

FROM ${PARTS} AS parts

FROM ${BASE} AS common
RUN echo 'allot:x:10001:10001:Allot:/home/allot:/bin/bash' >>/etc/passwd \
    && echo 'allot:x:10001:' >>/etc/group \
    && mkdir -p /home/allot /etc/profile.d \
    && echo 'export PATH=/opt/allot/bin:$PATH' >/etc/profile.d/allot.sh
COPY --from=parts /parts/runtime /opt/allot/runtime
ENV PATH=/opt/allot/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
LABEL org.opencontainers.image.licenses=Apache-2.0

FROM common AS scheduler
COPY --from=parts /parts/scheduler /opt/allot
USER 10001:10001
EXPOSE 6820 6830 7820
ENTRYPOINT ["/opt/allot/bin/allot-scheduler"]

FROM common AS nodes
COPY --from=parts /parts/nodes /opt/allot
USER 10001:10001
EXPOSE 6821 6831
ENTRYPOINT ["/opt/allot/bin/allot-nodes"]

FROM common AS accounting
COPY --from=parts /parts/accounting /opt/allot
USER 10001:10001
EXPOSE 6822 6832
ENTRYPOINT ["/opt/allot/bin/allot-accounting"]

FROM common AS agent
# A new Docker volume takes the owner of the folder that it covers.
RUN mkdir -p /var/spool/allot && chown 10001:10001 /var/spool/allot /home/allot
COPY --from=parts /parts/agent /opt/allot
USER 10001:10001
ENTRYPOINT ["/opt/allot/bin/allot-agent"]
