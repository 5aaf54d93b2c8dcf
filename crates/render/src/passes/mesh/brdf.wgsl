// glTF's metal-roughness model and its layers. The environment is applied by the split-sum
// approximation, with the light that bounces between microfacets added back so that none is lost.

// Without this, the surface is fully rough and no metal, and needs no reflections.
override GLOSSY = false;
override CLEARCOAT = false;
override SHEEN = false;
override IRIDESCENCE = false;
override TRANSMISSION = false;
override FILE_LIGHTS = false;

const COAT_REFLECTANCE = 0.04;
// Lights have a size, so even a mirror shows a spot and not a point.
const LIGHT_RADIUS = 0.025;

struct Shaded {
    light: vec3f,
    // The share of what lies behind that comes through.
    transmittance: vec3f,
}

// How a surface answers to light, as far as that is the same for every source.
struct Response {
    // Head-on, and at a grazing angle.
    f0: vec3f,
    f90: f32,
    // The shares of even light that leave after one bounce, and after more.
    single: vec3f,
    multiple: vec3f,
    // The share that enters the surface, times its colour.
    entering: vec3f,
    diffuse: vec3f,
    sheen_albedo: f32,
}

fn cosine_to_eye(surface: Surface, normal: vec3f) -> f32 {
    return clamp(dot(normal, surface.to_eye), 1e-3, 1.0);
}

fn fresnel_weight(cosine: f32) -> f32 {
    let rest = saturate(1.0 - cosine);
    return rest * rest * rest * rest * rest;
}

fn reflectance_between(ior: f32, other: f32) -> f32 {
    let amplitude = (ior - other) / (ior + other);
    return amplitude * amplitude;
}

// GGX's distribution times its height-correlated visibility, and times the light's cosine.
fn microfacets(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let width = max(roughness * roughness, LIGHT_RADIUS);
    let square = width * width;
    let eye = max(dot(normal, to_eye), 1e-3);
    let light = saturate(dot(normal, to_light));
    let halfway = saturate(dot(normal, unit(to_eye + to_light)));
    let spread = halfway * halfway * (square - 1.0) + 1.0;
    let hidden = light * sqrt(mix(square, 1.0, eye * eye)) + eye * sqrt(mix(square, 1.0, light * light));
    return square / (PI * spread * spread) * 0.5 / hidden * light;
}

// The same for fibres. lighting/brdf_table.rs integrates it.
fn fibres(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let sharpness = 1.0 / max(roughness * roughness, 0.02);
    let eye = max(dot(normal, to_eye), 1e-3);
    let light = saturate(dot(normal, to_light));
    let halfway = dot(normal, unit(to_eye + to_light));
    let distribution = (2.0 + sharpness) * pow(max(1.0 - halfway * halfway, 1e-6), sharpness / 2.0) / (2.0 * PI);
    return distribution / (4.0 * (light + eye - light * eye)) * light;
}

// Airy's formula for a film on a base, averaged over three wavelengths in each of red, green and blue.
// It returns the head-on reflectance that gives the same result at this angle.
fn thin_film(base: vec3f, thickness: f32, cosine: f32) -> vec3f {
    let ior = mix(1.0, material.iridescence_ior, saturate(thickness / 30.0));
    let inner_cosine = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    let base_amplitude = sqrt(min(base, vec3f(0.99)));
    let base_ior = (1.0 + base_amplitude) / (1.0 - base_amplitude);
    let step = (ior - base_ior) / (ior + base_ior);
    // Signed, since reflection off a denser medium turns the wave over.
    let top = -sqrt(mix(reflectance_between(ior, 1.0), 1.0, fresnel_weight(cosine)));
    let bottom = sign(step) * sqrt(mix(step * step, vec3f(1.0), fresnel_weight(inner_cosine)));
    var sum = vec3f();
    for (var band = -1; band <= 1; band++) {
        let wavelengths = vec3f(615.0, 540.0, 452.0) + f32(band) * 18.0;
        let interference = 2.0 * top * bottom * cos(4.0 * PI * ior * thickness * inner_cosine / wavelengths);
        sum += (top * top + bottom * bottom + interference) / (1.0 + top * top * bottom * bottom + interference);
    }
    let weight = min(fresnel_weight(cosine), 0.99);
    return saturate((sum / 3.0 - weight) / (1.0 - weight));
}

fn scattered_again(single: vec3f, f0: vec3f, f90: f32, table: vec4f) -> vec3f {
    let lost = (1.0 - table.x - table.y) * mix(f0, vec3f(f90), 1.0 / 21.0);
    return single * lost / (1.0 - lost);
}

fn response_of(surface: Surface) -> Response {
    var response: Response;
    let cosine = cosine_to_eye(surface, surface.normal);
    var dielectric = min(reflectance_between(material.ior, 1.0) * surface.specular_color, vec3f(1.0)) * surface.specular;
    var metal = surface.color;
    if IRIDESCENCE {
        dielectric = mix(dielectric, thin_film(dielectric, surface.film_thickness, cosine), surface.iridescence);
        metal = mix(metal, thin_film(metal, surface.film_thickness, cosine), surface.iridescence);
    }
    response.f0 = mix(dielectric, metal, surface.metallic);
    response.f90 = mix(surface.specular, 1.0, surface.metallic);

    let table = brdf_integrals(cosine, surface.roughness);
    let off_dielectric = dielectric * table.x + surface.specular * table.y;
    let off_metal = metal * table.x + table.y;
    let again_off_dielectric = scattered_again(off_dielectric, dielectric, surface.specular, table);
    response.single = mix(off_dielectric, off_metal, surface.metallic);
    response.multiple = mix(again_off_dielectric, scattered_again(off_metal, metal, 1.0, table), surface.metallic);
    response.entering = surface.color * (1.0 - surface.metallic) * (1.0 - largest(off_dielectric + again_off_dielectric));
    response.diffuse = response.entering * select(1.0, 1.0 - surface.transmission, TRANSMISSION);
    if SHEEN {
        response.sheen_albedo = brdf_integrals(cosine, surface.sheen_roughness).z;
    }
    return response;
}

// The light that leaves each layer, before the ones above dim it.
struct Layers {
    base: vec3f,
    sheen: vec3f,
    coat: vec3f,
}

fn add_light(layers: ptr<function, Layers>, surface: Surface, response: Response, light: Incoming) {
    // A normal map must not catch light that comes from behind the surface.
    let strength = light.strength * saturate(dot(surface.smooth_normal, light.direction) * 10.0 + 0.5);
    let matte = saturate(dot(surface.normal, light.direction)) / PI;
    (*layers).base += strength * (response.diffuse + response.multiple) * matte;
    if !GLOSSY {
        return;
    }
    let weight = fresnel_weight(dot(surface.to_eye, unit(surface.to_eye + light.direction)));
    let highlight = microfacets(surface.normal, surface.to_eye, light.direction, surface.roughness);
    (*layers).base += strength * mix(response.f0, vec3f(response.f90), weight) * highlight;
    if SHEEN {
        (*layers).sheen += strength * fibres(surface.normal, surface.to_eye, light.direction, surface.sheen_roughness);
    }
    if CLEARCOAT {
        (*layers).coat += strength * microfacets(surface.clearcoat_normal, surface.to_eye, light.direction, surface.clearcoat_roughness);
    }
}

// Rough surfaces gather light from nearer their normal than a mirror does.
fn reflection(surface: Surface, normal: vec3f, roughness: f32) -> vec3f {
    let mirrored = reflect(-surface.to_eye, normal);
    return blurred_environment(normalize(mix(mirrored, normal, roughness * roughness * 0.9)), roughness);
}

fn shade(surface: Surface) -> Shaded {
    var response: Response;
    if GLOSSY {
        response = response_of(surface);
    } else {
        response.diffuse = mix(surface.color, vec3f(1.0), MATTE_REFLECTANCE);
    }

    var layers: Layers;
    let ambient = irradiance(surface.normal) * surface.occlusion;
    layers.base = ambient * (response.diffuse + response.multiple);
    if GLOSSY {
        layers.base += reflection(surface, surface.normal, surface.roughness) * response.single * surface.occlusion;
    }
    if SHEEN {
        layers.sheen = ambient * response.sheen_albedo;
    }
    if CLEARCOAT {
        layers.coat = reflection(surface, surface.clearcoat_normal, surface.clearcoat_roughness) * surface.occlusion;
    }
    add_light(&layers, surface, response, sunlight(surface.world, surface.smooth_normal));
    if FILE_LIGHTS {
        for (var index = 0u; index < lighting.light_count; index++) {
            add_light(&layers, surface, response, file_light(index, surface.world, surface.smooth_normal));
        }
    }

    var shaded = Shaded(layers.base, vec3f());
    if TRANSMISSION {
        shaded.transmittance = response.entering * surface.transmission * exp(-material.absorption * surface.thickness);
    }
    if SHEEN {
        let left = 1.0 - largest(surface.sheen_color) * response.sheen_albedo;
        shaded = Shaded(shaded.light * left + layers.sheen * surface.sheen_color, shaded.transmittance * left);
    }
    shaded.light += surface.emission;
    if CLEARCOAT {
        let reflected = surface.clearcoat * mix(COAT_REFLECTANCE, 1.0, fresnel_weight(cosine_to_eye(surface, surface.clearcoat_normal)));
        shaded = Shaded(mix(shaded.light, layers.coat, reflected), shaded.transmittance * (1.0 - reflected));
    }
    return shaded;
}
