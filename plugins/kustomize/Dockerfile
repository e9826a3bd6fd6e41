# svcc as a container function. From the repository's root:
#
#   docker build -f plugins/kustomize/Dockerfile -t svcc .
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY . .
RUN make build

# The KCL runtime links against glibc, so scratch and Alpine will not do.
FROM debian:bookworm-slim
COPY --from=build /src/bin/svcc /usr/local/bin/svcc
ENV SVCC_CACHE_DIR=/var/cache/svcc
# Unpack the KCL runtime now. A read-only container can write only to /dev/shm,
# which serves for the schemas but cannot hold a library.
RUN cd "$(mktemp -d)" && svcc init && svcc build --no-cache >/dev/null && chmod -R a+rX "$SVCC_CACHE_DIR"
ENV TMPDIR=/dev/shm
USER 65534:65534
WORKDIR /src
ENTRYPOINT ["svcc", "fn"]
