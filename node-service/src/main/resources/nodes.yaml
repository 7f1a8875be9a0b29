spring.grpc.server.port: 6821
# This service's only HTTP port is for health and metrics.
server.port: 6831
allot.nodes.node-timeout: 300s
allot.nodes.completing-timeout: 600s
# It has no entities, and starts sooner without Hibernate.
spring.autoconfigure.exclude:
  - org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration
  - org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration
