<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.allot</groupId>
    <artifactId>allot-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>allot-scheduler</artifactId>
  <description>Admits, stores and drives jobs</description>

  <properties>
    <start-class>dev.allot.scheduler.SchedulerApplication</start-class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.unboundid</groupId>
      <artifactId>unboundid-ldapsdk</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-rest-gateway</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-mapping</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-slurm-compat</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.angus</groupId>
      <artifactId>angus-mail</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-accounting</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-node</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-agent</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
