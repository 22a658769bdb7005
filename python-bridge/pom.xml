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

  <artifactId>octex-python-bridge</artifactId>
  <description>The Java side of the Python package.</description>

  <dependencies>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-builder-job</artifactId>
    </dependency>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-wire</artifactId>
    </dependency>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-s3</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
