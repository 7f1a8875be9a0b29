<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.allot</groupId>
    <artifactId>allot-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>allot-simulation</artifactId>
  <description>The services' cores and the agent's on one thread, under seeded faults</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- CI runs 300. -->
    <simulation.seeds>100</simulation.seeds>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-scheduler</artifactId>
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
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <allot.seeds>${simulation.seeds}</allot.seeds>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
