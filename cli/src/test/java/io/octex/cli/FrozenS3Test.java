package io.octex.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** S3A itself, against a server that takes connections and never answers. */
class FrozenS3Test {
  @Test
  void inspectEndsWithOneLine(@TempDir Path folder) throws Exception {
    try (ServerSocket frozen = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        OutputStream site = Files.newOutputStream(folder.resolve("core-site.xml"))) {
      Configuration hadoop = new Configuration(false);
      hadoop.set("fs.s3a.endpoint", "http://" + Service.LOOPBACK + ":" + frozen.getLocalPort());
      hadoop.set("fs.s3a.endpoint.region", "us-east-1");
      hadoop.set("fs.s3a.path.style.access", "true");
      hadoop.set(
          "fs.s3a.aws.credentials.provider",
          "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
      hadoop.set("fs.s3a.access.key", "test");
      hadoop.set("fs.s3a.secret.key", "test");
      hadoop.set("octex.storage.timeout", "2s");
      hadoop.writeXml(site);
      site.flush();
      Object[] command = Service.octex("inspect", "--index", "s3a://vectors/index");
      int classPath = Arrays.asList(command).indexOf("-cp") + 1;
      command[classPath] = folder + File.pathSeparator + command[classPath];

      assertThat(Service.start(folder, Map.of(), command).exits(1))
          .isEqualTo(
              "octex: s3a://vectors/index/commits: the storage did not answer within 2 seconds\n");
    }
  }
}
