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

  <artifactId>allot-lint</artifactId>
  <!-- Error Prone is loaded anew for each compilation, which takes longer than checking a small module. -->
  <description>Runs Error Prone and NullAway on the sources of all modules at once</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <errorprone.checks>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-(test-)?sources/.*</errorprone.checks>
    <nullaway.checks>-Xep:NullAway:ERROR -Xep:RequireExplicitNullMarking:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:JSpecifyMode=true</nullaway.checks>
  </properties>

  <!-- Every library that any module compiles against. The scheduler is not among these modules, so
    that this runs beside its tests, when a core is free. -->
  <dependencies>
    <dependency>
      <groupId>com.unboundid</groupId>
      <artifactId>unboundid-ldapsdk</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-accounting</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-node</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-rest-gateway</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-controller</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-simulator</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-test-support</artifactId>
    </dependency>
    <dependency>
      <!-- The annotations of PostgreSQL's driver. -->
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.angus</groupId>
      <artifactId>angus-mail</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>io.soabase.record-builder</groupId>
      <artifactId>record-builder-core</artifactId>
      <version>${record-builder.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.icegreen</groupId>
      <artifactId>greenmail</artifactId>
      <version>${greenmail.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-server-mock</artifactId>
      <version>${fabric8.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-client</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compileSourceRoots>
            <root>${maven.multiModuleProjectDirectory}</root>
          </compileSourceRoots>
          <createMissingPackageInfoClass>false</createMissingPackageInfoClass>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.53.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
            <path>
              <groupId>io.soabase.record-builder</groupId>
              <artifactId>record-builder-processor</artifactId>
              <version>${record-builder.version}</version>
            </path>
          </annotationProcessorPaths>
          <compilerArgs combine.children="append">
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <includes>
                <include>*/src/main/java/**/*.java</include>
                <include>*/*/src/main/java/**/*.java</include>
              </includes>
              <compilerArgs combine.children="append">
                <arg>${errorprone.checks} ${nullaway.checks}</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <testIncludes>
                <testInclude>*/src/test/java/**/*.java</testInclude>
                <testInclude>*/*/src/test/java/**/*.java</testInclude>
              </testIncludes>
              <compilerArgs combine.children="append">
                <arg>${errorprone.checks} -Xep:NullAway:OFF -Xep:RequireExplicitNullMarking:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The tests run in their own modules. -->
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
