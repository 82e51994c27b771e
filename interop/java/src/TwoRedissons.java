import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.redisson.api.RedissonClient;
import org.redisson.config.Protocol;

/** Two clients that know of each other only through the server: one in RESP2, one in RESP3. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwoRedissons {
  final RedissonClient first = connect(Protocol.RESP2);
  final RedissonClient second = connect(Protocol.RESP3);

  private static RedissonClient connect(Protocol protocol) {
    return Redissons.connect(Scenarios.PORT, config -> config.setProtocol(protocol));
  }

  RedissonClient clientOf(int thread) {
    return thread % 2 == 0 ? first : second;
  }

  @AfterAll
  void disconnect() {
    first.shutdown();
    second.shutdown();
  }
}
