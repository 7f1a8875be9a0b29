<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.allot</groupId>
    <artifactId>allot-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>allot-e2e</artifactId>
  <description>Tests of the whole product</description>

  <properties>
    <test.database>embedded</test.database>
    <test.without.tools>tools</test.without.tools>
    <test.without.faults>faults</test.without.faults>
    <test.without.workflows>workflows</test.without.workflows>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-portal-example</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.icegreen</groupId>
      <artifactId>greenmail</artifactId>
      <version>2.1.3</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-standalone</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-postgresql</artifactId>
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
          <excludedGroups>${test.without.tools},${test.without.faults},${test.without.workflows},kubernetes</excludedGroups>
          <systemPropertyVariables>
            <allot.test.database>${test.database}</allot.test.database>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <!-- These tests run the packaged product. -->
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Adds the tests that need curl and grpcurl on the PATH. -->
      <id>tools</id>
      <properties>
        <test.without.tools>nothing</test.without.tools>
      </properties>
    </profile>
    <profile>
      <!-- Adds the slow tests that kill services running as separate processes. -->
      <id>faults</id>
      <properties>
        <test.without.faults>nothing</test.without.faults>
      </properties>
    </profile>
    <profile>
      <!-- Adds the slow tests of Slurm's sites and clients. They need snakemake, and the Python in $WORKFLOWS. -->
      <id>workflows</id>
      <properties>
        <test.without.workflows>nothing</test.without.workflows>
      </properties>
    </profile>
    <profile>
      <!-- Adds the tests of the chart and the images. Their ports are fixed, so they get a network of their own. -->
      <id>kubernetes</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>kubernetes</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>kubernetes</groups>
                  <excludedGroups>nothing</excludedGroups>
                  <jvm>${project.basedir}/src/test/isolated/bin/java</jvm>
                  <environmentVariables>
                    <JAVA_HOME>${java.home}</JAVA_HOME>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Takes PostgreSQL from Docker instead of the embedded server. -->
      <id>testcontainers</id>
      <properties>
        <test.database>container</test.database>
      </properties>
    </profile>
  </profiles>
</project>
