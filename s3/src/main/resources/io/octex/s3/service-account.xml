<?xml version="1.0" encoding="UTF-8"?>
<!-- S3A's usual chain, with the service account's role in the place of the host's. A pod whose own
     role fails must not go on with that of its node. -->
<configuration>
  <property>
    <name>fs.s3a.aws.credentials.provider</name>
    <value>
      org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,
      org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,
      software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider,
      software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider
    </value>
  </property>
</configuration>
