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

  <artifactId>allot-mapping</artifactId>
  <description>Checks a site's settings, and converts them to the engine's values</description>

  <dependencies>
    <dependency>
      <groupId>dev.cel</groupId>
      <artifactId>cel</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-platform</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-slurm-compat</artifactId>
    </dependency>
  </dependencies>
</project>
