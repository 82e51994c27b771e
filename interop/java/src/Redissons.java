import java.util.function.Consumer;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Makes Redisson clients with few threads and connections, and time to spare. */
final class Redissons {
  private Redissons() {}

  static RedissonClient connect(int port, Consumer<Config> adjust) {
    var config = new Config().setThreads(2).setNettyThreads(2);
    config
        .useSingleServer()
        .setAddress("redis://" + Scenarios.HOST + ":" + port)
        .setConnectionMinimumIdleSize(2)
        .setConnectTimeout(Scenarios.PATIENCE_MS)
        .setSubscriptionTimeout(Scenarios.PATIENCE_MS)
        .setTimeout(Scenarios.PATIENCE_MS);
    adjust.accept(config);
    return Redisson.create(config);
  }
}
