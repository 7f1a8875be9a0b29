<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.allot</groupId>
    <artifactId>allot-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>allot-agent</artifactId>
  <description>Runs and polices processes on a compute node</description>

  <properties>
    <start-class>dev.allot.agent.AgentMain</start-class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-slurm-compat</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.failsafe</groupId>
      <artifactId>failsafe</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-netty</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-util</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>compile-supervisor</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>sh</executable>
              <arguments>
                <argument>-c</argument>
                <argument>cc -std=gnu11 -D_GNU_SOURCE -O2 -fstack-protector-strong -Wall -Wextra -Werror -pthread -o "$0" src/main/c/*.c -ldl &amp;&amp; cc -std=gnu11 -D_GNU_SOURCE -O2 -fstack-protector-strong -Wall -Wextra -Werror -shared -fPIC -o "${0%/*}/libpmi.so" src/main/c/pmi/client.c</argument>
                <argument>${project.build.outputDirectory}/dev/allot/agent/supervisor/allot-supervisor</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
