<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.allot</groupId>
    <artifactId>allot-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>allot-sheets</artifactId>
  <description>Spreadsheets' CSV, read and written</description>

  <dependencies>
    <dependency>
      <groupId>dev.allot</groupId>
      <artifactId>allot-api</artifactId>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
    </dependency>
  </dependencies>
</project>
