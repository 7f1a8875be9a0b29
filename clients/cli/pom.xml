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

  <artifactId>allot-cli</artifactId>
  <description>The allot command and the Slurm-named commands</description>

  <properties>
    <start-class>dev.allot.cli.Main</start-class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-slurm-compat</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-spreadsheets</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java-util</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>compile-command</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>sh</executable>
              <arguments>
                <argument>-c</argument>
                <argument>cc -std=gnu11 -D_GNU_SOURCE -O2 -fstack-protector-strong -Wall -Wextra -Werror -o "$0" src/main/c/*.c</argument>
                <argument>${project.build.directory}/allot-command</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
