package dev.allot.platform;

import com.google.common.base.Strings;
import dev.allot.platform.auth.tls.TlsConfiguration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Expands one of Allot's settings into the several Spring settings that it implies. */
final class ImpliedSettings
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  @Override
  public void initialize(ConfigurableApplicationContext context) {
    ConfigurableEnvironment environment = context.getEnvironment();
    Map<String, Object> implied = new HashMap<>(TlsConfiguration.implied(environment));
    String collector = Strings.emptyToNull(environment.getProperty("allot.traces"));
    implied.put("management.opentelemetry.enabled", collector != null);
    implied.put("management.tracing.export.enabled", collector != null);
    if (collector != null) {
      implied.put("management.opentelemetry.tracing.export.otlp.endpoint", collector);
    }
    environment.getPropertySources().addLast(new MapPropertySource("implied", implied));
  }
}
