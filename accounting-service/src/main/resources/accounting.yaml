spring.grpc.server.port: 6822
# This service's only HTTP port is for health and metrics.
server.port: 6832
