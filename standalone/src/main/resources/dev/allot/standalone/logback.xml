<configuration>
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${allot.log}</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.SizeAndTimeBasedRollingPolicy">
      <fileNamePattern>${allot.log}.%d.%i.gz</fileNamePattern>
      <maxFileSize>20MB</maxFileSize>
      <maxHistory>30</maxHistory>
      <totalSizeCap>200MB</totalSizeCap>
    </rollingPolicy>
    <encoder>
      <pattern>%d{ISO8601} %-5level %logger{30}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.allot" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="file"/>
  </root>
</configuration>
