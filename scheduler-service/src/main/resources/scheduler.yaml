server.port: 6820
management.server:
  port: 6830
  address: ${server.address}
spring.grpc.server:
  port: 7820
  inprocess.name: allot-scheduler-${spring.grpc.server.port}
