/** Carries calls to outside services over HTTP. Only this package knows their URLs and credentials. */
package dev.sortie.gateway.http;
