import type { Feature, Services } from '../services.ts';
import { limitByAddress, pageRouter } from '../ui/error-page.tsx';
import { addEnrolRoutes } from './enrol-routes.tsx';
import { addSecurityRoutes } from './security-routes.ts';
import { addSignInRoutes } from './sign-in-routes.ts';

export function signInFeature(services: Services): Feature {
  const router = pageRouter(services.log).use(limitByAddress(services.config.rateLimit));
  addSignInRoutes(router, services);
  addEnrolRoutes(router, services);
  addSecurityRoutes(router, services);
  return { router };
}
