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

  <artifactId>octex-server</artifactId>
  <description>The HTTP server for an OctEx index.</description>

  <properties>
    <arrow.version>${current.arrow.version}</arrow.version>
    <hadoop.version>${current.hadoop.version}</hadoop.version>
    <jackson.version>${current.jackson.version}</jackson.version>
    <log4j.version>${current.log4j.version}</log4j.version>
    <netty.version>${current.netty.version}</netty.version>
    <parquet.version>${current.parquet.version}</parquet.version>
    <prometheus.version>1.10.0</prometheus.version>
    <slf4j.version>${current.slf4j.version}</slf4j.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-wire</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-core</artifactId>
      <version>${prometheus.version}</version>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
      <version>${prometheus.version}</version>
    </dependency>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-lattice</artifactId>
      <scope>test</scope>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>2.0.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The tests of octex serve use this module's test client and indexes. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
