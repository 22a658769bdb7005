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

  <artifactId>octex-query-runtime</artifactId>
  <description>Loads an OctEx index into GPU or host memory and searches it.</description>

  <properties>
    <arrow.version>${current.arrow.version}</arrow.version>
    <hadoop.version>${current.hadoop.version}</hadoop.version>
    <jackson.version>${current.jackson.version}</jackson.version>
    <slf4j.version>${current.slf4j.version}</slf4j.version>
  </properties>

  <dependencies>
    <!-- Named here, so that a project that depends on the runtime gets them in these versions. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-memory-unsafe</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-index-format</artifactId>
    </dependency>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-gpu-executor</artifactId>
    </dependency>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-lattice</artifactId>
      <scope>test</scope>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.octex</groupId>
      <artifactId>octex-gpu-executor</artifactId>
      <scope>test</scope>
      <type>test-jar</type>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.11.3</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <excludePackageNames>io.octex.runtime.*</excludePackageNames>
              <doclint>all,-missing</doclint>
              <detectOfflineLinks>false</detectOfflineLinks>
              <quiet>true</quiet>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
