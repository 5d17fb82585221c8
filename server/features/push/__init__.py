"""Web Push: subscriptions, and sending notifications to the browsers' own services."""
