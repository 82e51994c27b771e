import io.lettuce.core.ClientOptions;
import io.lettuce.core.SocketOptions;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Connects Spring to the shared server. */
final class Lettuce {
  private Lettuce() {}

  static LettuceConnectionFactory connections() {
    var socket = SocketOptions.builder().connectTimeout(Scenarios.PATIENCE).build();
    return new LettuceConnectionFactory(
        new RedisStandaloneConfiguration(Scenarios.HOST, Scenarios.PORT),
        LettuceClientConfiguration.builder().clientOptions(ClientOptions.builder().socketOptions(socket).build()).build());
  }
}
