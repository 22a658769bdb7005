<?xml version="1.0" encoding="UTF-8"?>
<!-- S3A's other stream caches what it reads on the heap, which a server needs for its index. -->
<configuration>
  <property>
    <name>fs.s3a.input.stream.type</name>
    <value>classic</value>
  </property>
</configuration>
