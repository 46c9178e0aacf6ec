package dev.sortie.adapter.grpc;

import dev.sortie.adapter.net.Certificates;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Opens the listener if it has a port. A {@link DialInRoute} bean takes the place of the adapter's own route. */
@Configuration(proxyBeanMethods = false)
class GrpcConfiguration {
    @Bean
    @Nullable
    GrpcListener grpcListener(
            GrpcSettings settings, GrpcAdapter adapter, ObjectProvider<DialInRoute> route, Environment environment) {
        if (settings.port() == null) {
            return null;
        }
        InetSocketAddress address = settings.address() != null
                ? new InetSocketAddress(settings.address(), settings.port())
                : new InetSocketAddress(environment.getProperty("server.address", "127.0.0.1"), settings.port());
        GrpcSettings.Tls tls = settings.tls();
        return new GrpcListener(
                address,
                Certificates.read(tls.caCertificate(), tls.certificate(), tls.privateKey()),
                route.getIfAvailable(adapter::route));
    }
}
