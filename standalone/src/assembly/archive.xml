<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>allot-${project.version}</baseDirectory>
  <fileSets>
    <fileSet>
      <directory>${allot.home}</directory>
      <outputDirectory/>
    </fileSet>
  </fileSets>
</assembly>
