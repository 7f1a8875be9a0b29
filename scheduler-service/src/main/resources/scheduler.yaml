server.port: 6820
server.tomcat.max-keep-alive-requests: 10000
management.server:
  port: 6830
  address: ${server.address}
spring.grpc.server:
  port: 7820
  inprocess.name: allot-scheduler-${spring.grpc.server.port}
