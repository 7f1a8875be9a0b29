package dev.allot.scheduler.links.directory;

import java.net.URI;
import java.util.List;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Chooses the directory by the settings. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(DirectorySettings.class)
class DirectoryConfiguration {
  @Bean
  Directory directory(DirectorySettings settings) {
    URI url = settings.url();
    return url == null ? new UnixDirectory(List.of("getent")) : new LdapDirectory(url, settings);
  }
}
