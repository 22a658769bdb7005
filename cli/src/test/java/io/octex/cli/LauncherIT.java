package io.octex.cli;

import static io.octex.cli.Service.LOOPBACK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.octex.lattice.testing.Vectors;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher with the packaged jars: its class paths, a later Java, and S3's credentials. */
class LauncherIT {
  static final String JAVA_25 = "OCTEX_TEST_JAVA_25";
  private static final Path LAUNCHER = Path.of("../scripts/octex").toAbsolutePath();

  /** Stands for a cloud's connector, in a jar that the launcher does not have. */
  public static final class Connector extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("cloud:///");
    }
  }

  @TempDir static Path folder;

  @BeforeAll
  static void buildWithTheLocalSpark() throws Exception {
    Vectors.writeFbin(folder.resolve("base.fbin"), Vectors.embeddings(40, 4, 1));
    octex(Map.of(), "build --input base.fbin --index index --engine cpu").exits(0);
  }

  @Test
  @EnabledIfEnvironmentVariable(named = JAVA_25, matches = ".+")
  void theCommandsWithoutSparkRunOnJava25WithoutAWarning() throws Exception {
    Map<String, String> java25 = Map.of("JAVA_HOME", System.getenv(JAVA_25));
    Files.writeString(folder.resolve("ids.txt"), "3\n");
    for (String command :
        List.of(
            "search --index index --engine cpu --queries base.fbin --output hits.parquet",
            "plan --input hits.parquet --vector-column distances --id-column query",
            "delete --index index --ids ids.txt",
            "verify --index index",
            "prune --index index")) {
      assertThat(octex(java25, command).exits(0)).doesNotContain("WARNING");
    }
    int port = Service.freePort();
    try (Service server = octex(java25, "serve --index index --engine cpu --port " + port)) {
      Service client =
          Service.start(
              folder,
              Map.of("no_proxy", "*"),
              "curl",
              "-sS",
              "--fail",
              "--retry",
              60,
              "--retry-delay",
              1,
              "--retry-connrefused",
              "--json",
              "{\"vector\": [1, 1, 0, 0], \"k\": 1}",
              LOOPBACK + ":" + port + "/search");
      assertThat(client.exits(0)).contains("distances");
      assertThat(server.output()).doesNotContain("WARNING");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "search --index index --engine cpu --queries base.fbin --output -, true",
    "verify --index index, false",
    "--help, false"
  })
  void onlyCommandsThatComputeGetTheVectorApi(String command, boolean computes) throws Exception {
    Service service = octex(Map.of(), command);
    service.exits(0);

    assertThat(service.rawOutput().contains(Service.INCUBATING)).isEqualTo(computes);
  }

  @Test
  void addedJarsBringAnotherFileSystem(@TempDir Path settings) throws Exception {
    writeSite(settings, Map.of("fs.cloud.impl", Connector.class.getName()));
    Map<String, String> environment =
        Map.of(
            "HADOOP_CONF_DIR", settings.toString(),
            "OCTEX_CLASSPATH", Path.of("target/test-classes").toAbsolutePath().toString());

    assertThat(octex(environment, "inspect --index cloud://" + folder + "/index").exits(0))
        .contains("version 1");
  }

  /** One fake on loopback is both the token service and an empty bucket. */
  @ParameterizedTest
  @CsvSource({
    "inspect, false, ROLE",
    "inspect, true, OWN",
    "build --input s3a://bucket/absent, false, ROLE"
  })
  void aServiceAccountsRoleSignsUnlessTheUserChoseAProvider(
      String command, boolean ownProvider, String key, @TempDir Path settings) throws Exception {
    List<String> signatures = new CopyOnWriteArrayList<>();
    HttpServer fake =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    fake.createContext("/", exchange -> answer(exchange, signatures));
    fake.start();
    try {
      String address = "http://" + LOOPBACK + ":" + fake.getAddress().getPort();
      Map<String, String> site = new HashMap<>();
      site.put("fs.s3a.endpoint", address);
      site.put("fs.s3a.endpoint.region", "us-east-1");
      site.put("fs.s3a.path.style.access", "true");
      if (ownProvider) {
        site.put(
            "fs.s3a.aws.credentials.provider",
            "software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider");
      }
      writeSite(settings, site);
      Map<String, String> pod =
          Map.of(
              "HADOOP_CONF_DIR",
              settings.toString(),
              "OCTEX_JAVA_OPTS",
              "-Daws.accessKeyId=OWN -Daws.secretAccessKey=not-a-secret",
              "AWS_ROLE_ARN",
              "arn:aws:iam::000000000000:role/test",
              "AWS_WEB_IDENTITY_TOKEN_FILE",
              Files.writeString(settings.resolve("token"), "pod-token").toString(),
              "AWS_REGION",
              "us-east-1",
              "AWS_ENDPOINT_URL_STS",
              address,
              "AWS_EC2_METADATA_SERVICE_ENDPOINT",
              address);

      octex(pod, command + " --index s3a://bucket/index").exits(2);
    } finally {
      fake.stop(0);
    }
    assertThat(signatures).isNotEmpty().allMatch(line -> line.contains("Credential=" + key + "/"));
  }

  private static void answer(HttpExchange exchange, List<String> signatures) throws IOException {
    String body = "<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>";
    if (new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("=pod-token")) {
      body =
          """
          <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
            <AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>not-a-secret</SecretAccessKey>
            <SessionToken>session</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration>
          </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>""";
    } else {
      signatures.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
    }
    try (exchange) {
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(404, -1);
      } else {
        exchange.sendResponseHeaders(200, body.length());
        exchange.getResponseBody().write(body.getBytes(UTF_8));
      }
    }
  }

  private static void writeSite(Path settings, Map<String, String> values) throws IOException {
    Configuration site = new Configuration(false);
    values.forEach(site::set);
    try (OutputStream out = Files.newOutputStream(settings.resolve("core-site.xml"))) {
      site.writeXml(out);
    }
  }

  private static Service octex(Map<String, String> environment, String command) throws IOException {
    Map<String, String> quickStart = new HashMap<>(environment);
    quickStart.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return Service.start(
        folder,
        quickStart,
        Stream.concat(Stream.of(LAUNCHER), Stream.of(command.split(" "))).toArray());
  }
}
