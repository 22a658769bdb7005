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

  <artifactId>octex-lattice</artifactId>
  <description>The mathematics of OctEx, the engine interface and the CPU engine.</description>

  <dependencies>
    <dependency>
      <groupId>org.ejml</groupId>
      <artifactId>ejml-ddense</artifactId>
      <version>0.44.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- javac always warns of an incubating module, so the one class that uses it is compiled
           apart from those for which a warning is an error. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>vector-api</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>${project.basedir}/src/main/vector</compileSourceRoots>
              <release combine.self="override"/>
              <source>17</source>
              <target>17</target>
              <useIncrementalCompilation>false</useIncrementalCompilation>
              <compilerArgs>
                <arg>--add-modules=jdk.incubator.vector</arg>
                <arg>-nowarn</arg>
              </compilerArgs>
              <showWarnings>false</showWarnings>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Other modules test with this module's synthetic data. -->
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
