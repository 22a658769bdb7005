<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.octex</groupId>
    <artifactId>octex-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>octex-wire</artifactId>
  <description>A search and its answer as JSON and as Arrow streams.</description>

  <dependencies>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-query-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-vector-files</artifactId>
    </dependency>
  </dependencies>
</project>
